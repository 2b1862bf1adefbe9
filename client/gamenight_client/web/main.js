// `#tv` is the big screen. Anything else is a player's page, and `#CODE` leads into that room.

import { Player } from "./player.js";

const isTv = () => location.hash.toLowerCase() === "#tv";
const wasTv = isTv();

addEventListener("hashchange", () => isTv() !== wasTv && location.reload());
if (wasTv) import("./television.js").then(({ Television }) => new Television());
else new Player();
