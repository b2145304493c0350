import { join } from "node:path";
import type { HarnessName } from "./harness.ts";

/** Where a harness keeps things among the user's files. */
export interface Places {
  folder: string;
  hooksFile: string;
  mcpFile: string;
  /** The folder that holds `skills/`. */
  skillsIn: string;
  /** Its name for a project's instructions. */
  instructions: string;
  transcriptsIn?: string;
}

type Environment = Record<string, string | undefined>;

export const PLACES: Record<HarnessName, (home: string, env: Environment) => Places> = {
  "claude-code"(home, { CLAUDE_CONFIG_DIR }) {
    const folder = CLAUDE_CONFIG_DIR || join(home, ".claude");
    return {
      folder,
      hooksFile: join(folder, "settings.json"),
      mcpFile: join(CLAUDE_CONFIG_DIR || home, ".claude.json"),
      skillsIn: folder,
      instructions: "CLAUDE.md",
      transcriptsIn: join(folder, "projects"),
    };
  },
  codex(home, { CODEX_HOME }) {
    const folder = CODEX_HOME || join(home, ".codex");
    return {
      folder,
      hooksFile: join(folder, "hooks.json"),
      mcpFile: join(folder, "config.toml"),
      skillsIn: join(home, ".agents"),
      instructions: "AGENTS.md",
      transcriptsIn: join(folder, "sessions"),
    };
  },
  gemini(home, { GEMINI_CLI_HOME }) {
    const folder = join(GEMINI_CLI_HOME || home, ".gemini");
    const file = join(folder, "settings.json");
    const transcriptsIn = join(folder, "tmp");
    return { folder, hooksFile: file, mcpFile: file, skillsIn: folder, instructions: "GEMINI.md", transcriptsIn };
  },
  opencode(home, { XDG_CONFIG_HOME }) {
    const folder = join(XDG_CONFIG_HOME || join(home, ".config"), "opencode");
    return {
      folder,
      hooksFile: join(folder, "plugins", "friction.js"),
      mcpFile: join(folder, "opencode.json"),
      skillsIn: folder,
      instructions: "AGENTS.md",
    };
  },
};
