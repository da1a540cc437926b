// Sentences of the key that may answer the open question: each is highlighted, and its button adds it to the answer.
function findSentenceRange(root, sentence) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  // Whitespace is skipped, because Markdown's line breaks differ from the sentence's.
  const positions = [];
  let text = "";
  while (walker.nextNode()) {
    for (const { 0: character, index } of walker.currentNode.data.matchAll(/\S/g)) {
      positions.push([walker.currentNode, index]);
      text += character;
    }
  }
  const compactSentence = sentence.replace(/\s/g, "");
  const start = text.indexOf(compactSentence);
  if (start < 0 || !compactSentence) return null;
  const [endNode, endIndex] = positions[start + compactSentence.length - 1];
  const range = new Range();
  range.setStart(...positions[start]);
  range.setEnd(endNode, endIndex + 1);
  return range;
}

function highlightSuggestions() {
  const key = document.getElementById("key");
  const buttons = [...document.querySelectorAll("[data-sentence]")];
  const ranges = buttons.map((button) => findSentenceRange(key, button.dataset.sentence)).filter(Boolean);
  CSS.highlights?.set("suggestion", new Highlight(...ranges));
  ranges[0]?.startContainer.parentElement.scrollIntoView({ block: "nearest", container: "nearest" });
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-sentence]");
  if (!button) return;
  const field = button.form.querySelector("textarea");
  field.value = `${field.value.trimEnd()} ${button.value}`.trimStart();
  field.dispatchEvent(new Event("input", { bubbles: true }));
  field.focus();
});
document.addEventListener("console-updated", highlightSuggestions);
highlightSuggestions();
