import "./theme.css";
import { createRoot } from "react-dom/client";
import { Inspector } from "./inspector/Inspector.tsx";

createRoot(document.getElementById("page") as HTMLElement).render(<Inspector />);
