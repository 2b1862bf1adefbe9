// `#tv` is the big screen. Anything else is a player's page, and `#CODE` leads into that room.

import { Player } from "./player.js";

const isTv = () => location.hash.toLowerCase() === "#tv";
const wasTv = isTv();

addEventListener("hashchange", () => isTv() !== wasTv && location.reload());
// iOS 15 runs this script but cannot size a board, so it keeps the notice in index.html.
if (CSS.supports("width", "1cqw")) {
  if (wasTv) import("./television.js").then(({ Television }) => new Television());
  else new Player();
}
