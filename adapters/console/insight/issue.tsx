import { useState } from "preact/hooks";
import type { FileData, IssueData } from "../../../commands/insight/data.ts";
import { messageOf } from "../../../src/errors.ts";
import { type Answer, command, pressFirst } from "../api/client.ts";
import { useAnswer } from "../api/use-answer.ts";
import { Button } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy.tsx";
import { Dialog, showDialog } from "../ui/dialog.tsx";
import { OutsideLink } from "../ui/link.tsx";
import { Payload } from "../ui/marks.tsx";
import { Answered, Problem } from "../ui/states.tsx";
import { exceptOption, type Linked, SignalLinks, useTicks } from "./signal-links.tsx";

/** The ways to file by hand; or the issue, once there is one. */
export function IssueLinks({ issue, filed }: { issue: IssueData; filed: string }) {
  return (
    <>
      <OutsideLink url={filed || issue.new_issue_url} label={filed ? "Open issue" : "File issue"} />
      <CopyButton text={issue.markdown} label="Copy as issue" />
      {issue.repo && !filed && !issue.new_issue_url && (
        <span class="note">Too long for a link: paste it into a new issue in {issue.repo}.</span>
      )}
    </>
  );
}

/** Previews the issue for a signal, or for a theme and the signals that can be left out of it. */
export const showIssue = (id: string, onCreated?: () => void, signals: Linked[] = []): void =>
  showDialog(<IssueDialog id={id} onCreated={onCreated} signals={signals} />);

function adviceFor({ status, repo }: FileData): string {
  if (status === "created") return `Created in ${repo}. Closing it there resolves the entries dated before that.`;
  if (status === "filed") return "This already has an issue.";
  if (status === "preview") return `Nothing has been filed yet. Whoever can read ${repo} will see this text.`;
  if (status === "link") return `File issue opens a prefilled page in ${repo}, for you to review and submit.`;
  return repo
    ? "Nothing has been filed yet."
    : "Set the issue repository in Settings to get a link to a prefilled issue.";
}

function IssueDialog({ id, onCreated, signals }: { id: string; onCreated?: () => void; signals: Linked[] }) {
  const ticks = useTicks("Include", true);
  const text = `file ${id}${exceptOption(ticks)}`;
  const asked = useAnswer(text, () => command<FileData>(text));
  const [creation, setCreation] = useState<{ issue?: FileData; error?: string }>({});
  async function create(preview: Answer<FileData>): Promise<void> {
    setCreation({});
    try {
      setCreation({ issue: (await pressFirst<FileData>(preview)).data });
      onCreated?.();
    } catch (error) {
      setCreation({ error: messageOf(error) });
      // A preview can be confirmed only once, so a second try needs a new one.
      asked.reload();
    }
  }
  return (
    <Dialog title="Issue" look="wide">
      {signals.length > 1 && !creation.issue && !asked.value?.data.issue_url && (
        <SignalLinks signals={signals} atFirst={4} ticks={ticks} />
      )}
      <Answered asked={asked}>
        {(reply) => {
          const issue = creation.issue ?? reply.data;
          return (
            <>
              <p class="muted" aria-live="polite">
                {adviceFor(issue)}
              </p>
              <Problem text={creation.error} />
              <div class="buttons">
                {issue.status === "preview" && (
                  <Button
                    label="Create issue"
                    look="primary"
                    disabled={asked.isLoading}
                    onClick={() => create(reply)}
                  />
                )}
                <IssueLinks issue={issue} filed={issue.issue_url} />
              </div>
              <Payload text={issue.markdown} />
            </>
          );
        }}
      </Answered>
    </Dialog>
  );
}
