import { render } from "preact";
import { App } from "./shell/app.tsx";
import { applyScheme } from "./shell/scheme.ts";
import { takeTokenFromAddress } from "./shell/sign-in.tsx";

applyScheme();
void takeTokenFromAddress();
addEventListener("hashchange", takeTokenFromAddress);
render(<App />, document.body);
