import type { LessonDraftData } from "../../../commands/insight/data.ts";
import { useData } from "../api/use-answer.ts";
import { CopyButton } from "../ui/copy.tsx";
import { Dialog, showDialog } from "../ui/dialog.tsx";
import { Payload } from "../ui/marks.tsx";
import { Answered } from "../ui/states.tsx";

export const showLessonDraft = (themeId: string): void => showDialog(<LessonDraft themeId={themeId} />);

function LessonDraft({ themeId }: { themeId: string }) {
  return (
    <Dialog title="A drafted lesson" look="wide">
      <Answered asked={useData<LessonDraftData>(`lessons ${themeId}`)}>
        {({ draft }) => (
          <>
            <p class="muted">
              These are an agent's words. Check the rule and the keywords before you save it as a lesson.
            </p>
            <div class="buttons">
              <CopyButton text={draft} label="Copy lesson" />
            </div>
            <Payload text={draft} />
          </>
        )}
      </Answered>
    </Dialog>
  );
}
