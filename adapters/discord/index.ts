export { checkDiscord as check } from "./check.ts";
export { createDiscord as create } from "./platform.ts";
export { discordSetup as setup } from "./setup.ts";
