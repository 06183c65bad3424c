// Chooses the page for the address.
import { ignoreStrayTaps } from "./dom.js";
import { homePage } from "./home.js";
import { Link } from "./link.js";
import { practicePage } from "./practice.js";
import { roomPage } from "./room.js";
import { solvePage } from "./solve.js";

ignoreStrayTaps();
const link = new Link();
const [, section, code] = location.pathname.split("/");

if (section === "r") roomPage(link, code.toUpperCase()).enter();
else ({ solve: solvePage, practice: practicePage }[section] ?? homePage)(link);
document.querySelector(`nav a[href="/${section}"]`)?.setAttribute("aria-current", "page");

// Going back, or coming out of the browser's page cache, starts afresh from the address and the saved seats.
addEventListener("popstate", () => location.reload());
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
addEventListener("pagehide", () => link.close());
