// Loads htmx and its extensions on every GM page.
import "./extensions/requests.js";
import "./extensions/drafts.js";
import "./extensions/dialogs.js";
import "./extensions/shortcuts.js";
