import "./theme.css";
import { createRoot } from "react-dom/client";
import { openAddress } from "./document/open.ts";
import { startRunner } from "./runner.ts";
import { App } from "./shell/App.tsx";
import { startAutosave } from "./storage/autosave.ts";
import { startTheme } from "./theme-store.ts";

startTheme();
// Autosave goes first: the runner marks a run by the address, which a first edit changes.
const recovered = startAutosave();
startRunner();
void recovered.then(openAddress);
addEventListener("hashchange", openAddress);

createRoot(document.getElementById("page") as HTMLElement).render(<App />);
