// The script of a report page. The build bundles it, with Graphviz, into report-viewer.js.
import { find } from "./dom.js";
import { Viewer } from "./viewer.js";

new Viewer(find(document, ".report")).show(JSON.parse(find(document, "#report").textContent ?? ""));
