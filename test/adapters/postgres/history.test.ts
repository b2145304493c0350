import { expect, test } from "vitest";
import { History } from "../../../src/history/history.ts";
import { historyContract, link, URLS } from "../../src/history/contract.ts";
import { describeWithPostgres } from "../../support/postgres.ts";
import { runSql } from "../../support/postgres-server.ts";
import { followed, open } from "./rig.ts";

describeWithPostgres("a history in PostgreSQL", (postgres) => {
  historyContract(async () => {
    const url = await postgres.newDatabase();
    const keepFirst = () =>
      runSql(url, "DELETE FROM friction_history WHERE position > 1; UPDATE friction_head SET decisions = 1");
    return { open: async () => (await open(url)).history, keepFirst };
  });

  test("a replica hears of another's decision without asking", async () => {
    const url = await postgres.newDatabase();
    const [reader, writer] = [new History((await followed(url)).history), new History((await open(url)).history)];
    await writer.record([link("heard")]);
    await expect.poll(() => reader.fold(URLS), { timeout: 5000 }).toEqual(["heard"]);
  });
});
