/** What a shell command can stand in for, under protoAgent's names for the tools. */
export type Job = "read_file" | "write_file" | "edit_file" | "search_files" | "list_dir" | "find_files";

/** What a harness calls its tools. */
export interface Toolset {
  /** Its own shell tools, beside the usual names. */
  shells: readonly string[];
  /** The tools that do each job, best first. */
  jobs: Record<Job, readonly string[]>;
  /** Those of them that an agent always has. */
  always: readonly string[];
}

export interface ToolCall {
  tool: string;
  args: unknown;
}

/** All that a harness says about a failed call. */
export interface ErrorText {
  text: string;
  exitCode?: number;
  /** The harness's own name for the error, such as `file_too_large`. */
  code?: string;
}

/** A call that has ended. */
export interface Call extends ToolCall {
  /** The same when one call is reported again; "" if the harness gives it none. */
  id: string;
  error?: ErrorText;
}

export const USUAL_TOOLSET: Toolset = {
  shells: [],
  jobs: {
    read_file: ["read_file"],
    write_file: ["write_file"],
    edit_file: ["edit_file"],
    search_files: ["search_files", "grep"],
    list_dir: ["list_dir", "list_directory", "ls"],
    find_files: ["find_files", "glob"],
  },
  always: [],
};

const USUAL_SHELLS = ["run_command", "execute_command", "shell", "bash"];

export const isShell = (tool: string, { shells }: Toolset): boolean =>
  USUAL_SHELLS.includes(tool) || shells.includes(tool);

export const isFileTool = (tool: string, { jobs }: Toolset): boolean =>
  Object.values(jobs).some((tools) => tools.includes(tool));

/** A refused vent or a resolve that matches nothing is an answer, not friction. */
export const ourToolIn = (tool: string): string | undefined =>
  /^(?:mcp_\w{0,60})?friction__?((?:record|resolve|merge)_friction|friction_review|vent)$/.exec(tool)?.[1];
