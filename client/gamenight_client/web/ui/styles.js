// Style sheets that the first screen does not wait for.

export const SCENE_STYLES = ["room", "table", "grids", "hands"];

/** @param {string[]} names */
export function addStyles(...names) {
  const add = (/** @type {string} */ name) =>
    new Promise((onload, onerror) => {
      const wanted = { rel: "stylesheet", href: `styles/${name}.css`, onload, onerror };
      document.head.append(Object.assign(document.createElement("link"), wanted));
    });
  return Promise.all(names.map(add));
}
