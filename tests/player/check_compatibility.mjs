// Usage: node check_compatibility.mjs FILE...
// Prints each feature of the given scripts (with their imports) and stylesheets that Chromium 85 lacks.
import { readFileSync } from "node:fs";
import compatibilityData from "@mdn/browser-compat-data" with { type: "json" };
import { buildSync, transformSync } from "esbuild";

const CHROMIUM_VERSION = 85;
// An older browser ignores these, and the page is complete without them.
const OPTIONAL_CSS_FEATURES = new Set(["scrollbar-color", "scrollbar-width", "text-underline-offset", "accent-color"]);
const { api, css, javascript } = compatibilityData;

function isSupported(feature) {
  return [feature.__compat.support.chrome].flat().some((statement) => {
    const version = Number.parseFloat(String(statement.version_added).replace("≤", ""));
    return version <= CHROMIUM_VERSION && !statement.prefix && !statement.alternative_name && !statement.flags;
  });
}

const getChildren = (node) => Object.entries(node).filter(([, child]) => child.__compat);

/** Types are unknown here, so a name counts as unsupported only if no feature of that name is supported. */
function findUnsupportedNames(features) {
  const featuresByName = Map.groupBy(features, ([name]) => name.replace("_static", ""));
  const unsupportedEntries = [...featuresByName].filter(([, group]) => !group.some(([, node]) => isSupported(node)));
  return new Set(unsupportedEntries.map(([name]) => name));
}

const interfaces = [...getChildren(api), ...getChildren(javascript.builtins)];
const coreInterfaceNames = /^(Array|String|Object|Map|Set|Promise|Iterator|Math|Crypto|URL.*|Abort.*|Navigator|Window|Document.*|Node|.*Element)$/;
const getMembers = (entries) => entries.flatMap(([, node]) => getChildren(node));
const unsupportedMembers = findUnsupportedNames(getMembers(interfaces)).intersection(
  findUnsupportedNames(getMembers(interfaces.filter(([name]) => coreInterfaceNames.test(name)))),
);
const unsupportedGlobals = findUnsupportedNames(interfaces);
const getDescendants = (node) => getChildren(node).flatMap((entry) => [entry, ...getDescendants(entry[1])]);
const cssChecks = [
  [/^\s*([a-z][a-z-]*): /gm, findUnsupportedNames(getChildren(css.properties))],
  [/\S:([a-z-]+)|(?<=[\s,(]|^):+([a-z-]+)/gm, findUnsupportedNames(getChildren(css.selectors))],
  [/@([a-z-]+)/g, findUnsupportedNames(getChildren(css["at-rules"]))],
  [/[ (]([a-z-]+)\(/g, findUnsupportedNames([...getDescendants(css.types), ...getChildren(css.properties)])],
  [/\d([dsl]v[hw]|cq[whib]|r?lh)\b/g, { has: () => true }],
];

function* checkSyntax(source, loader) {
  // Chromium 80 has optional chaining, but esbuild lowers it until 91 for a bug in calls with spread arguments.
  const options = { loader, format: "esm", supported: { "optional-chain": true } };
  const transformLines = (target) => transformSync(source, { ...options, target }).code.split("\n");
  const originalLines = new Set(transformLines("esnext"));
  try {
    const loweredLines = new Set(transformLines(`chrome${CHROMIUM_VERSION}`));
    yield* [...originalLines.difference(loweredLines)].map((line) => `syntax: ${line.trim()}`);
  } catch (error) {
    yield* error.errors.map(({ text }) => text);
  }
}

function* checkScript(source) {
  const { code } = transformSync(source, { minifyWhitespace: true });
  for (const [, dot, name] of code.matchAll(/(\.?)\b([A-Za-z]\w*)\(/g)) {
    if ((dot ? unsupportedMembers : unsupportedGlobals).has(name)) yield `${dot}${name}()`;
  }
  yield* checkSyntax(source, "js");
}

function* checkStylesheet(source) {
  const { code } = transformSync(source, { loader: "css" });
  // A rule whose only selector is :focus-visible is dropped whole, which leaves the browser's own focus ring.
  const checkedCode = code.replaceAll(/^[^,\n]*(?<!,\n):focus-visible[^,\n]*\{$/gm, "");
  for (const [pattern, unsupportedNames] of cssChecks) {
    for (const match of checkedCode.matchAll(pattern)) {
      const name = match[1] ?? match[2];
      if (unsupportedNames.has(name) && !OPTIONAL_CSS_FEATURES.has(name) && !name.startsWith("-")) yield name;
    }
  }
  yield* checkSyntax(source, "css");
}

const entryPoints = process.argv.slice(2);
const options = { bundle: true, write: false, metafile: true, format: "esm", outdir: "unused", external: ["*.woff2"] };
for (const path of Object.keys(buildSync({ entryPoints, ...options }).metafile.inputs)) {
  const checkSource = path.endsWith(".css") ? checkStylesheet : checkScript;
  for (const feature of new Set(checkSource(readFileSync(path, "utf8")))) console.log(`${path}: ${feature}`);
}
