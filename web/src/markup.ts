// The text of a pattern that stands in a page.

const BLOCKS = "p, div, li, tr, pre, h1, h2, h3, h4, h5, h6";

export function patternIn(element: Element): string | undefined {
  // A copy in a document with no window loads none of its pictures.
  const copy = document.createElement("template").content.ownerDocument.importNode(element, true);
  // Forums and editors turn the ends of lines into <br> or paragraphs, and people indent their HTML.
  for (const part of copy.querySelectorAll(`br, ${BLOCKS}`)) {
    if (part.localName !== "br" && !(part.previousSibling?.textContent ?? "\n").endsWith("\n")) part.before("\n");
    if (!part.nextSibling?.textContent?.startsWith("\n")) part.after("\n");
  }
  const text = element instanceof HTMLTextAreaElement ? element.value : copy.textContent;
  return (
    text
      .replaceAll("\u00a0", " ")
      .replace(/^[^\S\n]+/gm, "")
      .trim() || undefined
  );
}
