// Screens are described with `h`, and `patch` makes the document match. Strings become text nodes
// and are never parsed. What stays keeps its focus and its typing, and only what is new animates.

/**
 * @typedef {Record<string, any>} Props Attributes and `on…` handlers; also `key`, which tells
 *   siblings apart, `class`, a list of further classes, and `vars`, CSS's custom properties.
 * @typedef {{selector: string, props: Props, children: Child[]}} Sketch
 * @typedef {Sketch | string | number | false | null | undefined} One
 * @typedef {One | (One | One[])[]} Child
 */

const SVG = "http://www.w3.org/2000/svg";
/** @type {WeakMap<Node, {identity: string, props: Props}>} */
const drawn = new WeakMap();

/**
 * @param {string} selector A tag and its classes, as in `p.hint`.
 * @param {Props} [props] @param {Child[]} children @returns {Sketch}
 */
export const h = (selector, props = {}, ...children) => ({ selector, props, children });

/** @param {Element} parent @param {Child[]} children */
export function patch(parent, ...children) {
  const wanted = identified(children);
  /** @type {Map<string, Node>} */
  const kept = new Map();
  for (const node of [...parent.childNodes]) {
    const identity = drawn.get(node)?.identity ?? "";
    if (wanted.has(identity)) kept.set(identity, node);
    else node.remove();
  }
  /** @type {Node?} */
  let next = parent.firstChild;
  for (const [identity, child] of wanted) {
    const node = kept.get(identity) ?? create(child);
    if (typeof child !== "string") update(/** @type {HTMLElement} */ (node), child);
    else if (node.nodeValue !== child) node.nodeValue = child;
    drawn.set(node, { identity, props: typeof child === "string" ? {} : child.props });
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @param {Child[]} children */
function identified(children) {
  /** @type {Map<string, Sketch | string>} */
  const found = new Map();
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const child of children.flat(2)) {
    if (!child && child !== 0) continue;
    const kind = typeof child === "object" ? `${child.selector} ${child.props.key}` : "text";
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    found.set(`${counts.get(kind)} ${kind}`, typeof child === "object" ? child : String(child));
  }
  return found;
}

/** @param {Sketch | string} child */
function create(child) {
  if (typeof child === "string") return document.createTextNode(child);
  const [tag] = child.selector.split(".");
  const isDrawing = tag === "svg" || tag === "path";
  return isDrawing ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

/** @param {HTMLElement} element @param {Sketch} sketch */
function update(element, { selector, props, children }) {
  const { key: _, class: more = [], vars = {}, ...rest } = props;
  const { key: _key, class: _class, vars: oldVars, ...old } = drawn.get(element)?.props ?? {};
  const classes = [...selector.split(".").slice(1), ...more].filter(Boolean).join(" ");
  if (classes !== (element.getAttribute("class") ?? "")) element.setAttribute("class", classes);
  // Through the object model, since the page's policy forbids a `style` attribute.
  for (const name in { ...oldVars, ...vars }) {
    if (vars[name] !== oldVars?.[name]) element.style.setProperty(`--${name}`, vars[name] ?? "");
  }
  for (const name in { ...old, ...rest }) {
    const value = rest[name];
    if (value === old[name]) continue;
    if (name.startsWith("on")) Object.assign(element, { [name]: value ?? null });
    else if (value === false || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  }
  patch(element, ...children);
}
