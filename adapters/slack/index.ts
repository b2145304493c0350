export { checkSlack as check } from "./check.ts";
export { createSlack as create } from "./platform.ts";
export { slackSetup as setup } from "./setup.ts";
