// What the progress page and the class report share: the book's answer boxes, and making elements.

/** Each page with its boxes, as book/extensions/progress.py lists them. */
export const fetchChapters = () => fetch(new URL("../chapters.json", import.meta.url), { cache: "no-cache" }).then((file) => file.json());

export const address = (chapter, anchor = "") => new URL(`../../../${chapter.page}#${anchor}`, import.meta.url);

export function boxTitle(chapter, box) {
  const parts = chapter.boxes.filter(({ anchor }) => anchor === box.anchor);
  return box.title + (parts.length > 1 ? ` (part ${parts.indexOf(box) + 1})` : "");
}

/** A string among the children becomes text, never markup. */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter(Boolean));
  return element;
}
