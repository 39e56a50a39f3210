// Markdown becomes elements of our own choosing, and never markup: HTML in it is shown as text, and no image is loaded.
import { Lexer, type MarkedToken, type Token } from "marked";
import { type ComponentChildren, h } from "preact";
import { useMemo } from "preact/hooks";

type Cite = (number: number) => ComponentChildren;

/** Longer texts are shown as they stand, since the lexer is not linear on all input. */
const longest = 300_000;

export function Markdown({ text, cite, breaks = false }: { text: string; cite?: Cite; breaks?: boolean }) {
  const tokens = useMemo(() => {
    try {
      return text.length <= longest && Lexer.lex(text, { gfm: true, breaks });
    } catch {
      return false; // nested too deeply
    }
  }, [text, breaks]);
  return <div class="prose">{tokens ? render(tokens, cite) : <pre>{text}</pre>}</div>;
}

const entities: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'", nbsp: "\u00a0" };

function words(text: string, cite?: Cite) {
  const plain = text.replace(/&(#?\w+);/g, (entity, name) => (Object.hasOwn(entities, name) ? (entities[name] as string) : entity));
  if (!cite) return plain;
  return plain.split(/\[(\d+(?:, *\d+)*)\]/).map((part, at) => (at % 2 ? part.split(",").map((digits) => cite(Number(digits))) : part));
}

function render(tokens: Token[] | undefined, cite?: Cite): ComponentChildren {
  return tokens?.map((any) => {
    const token = any as MarkedToken;
    const inner = "tokens" in token ? render(token.tokens, cite) : undefined;
    switch (token.type) {
      case "space":
      case "def":
        return null;
      case "paragraph":
        return h("p", null, inner);
      case "heading":
        return h(`h${Math.min(token.depth + 2, 6)}`, null, inner);
      case "strong":
      case "em":
      case "del":
      case "blockquote":
        return h(token.type, null, inner);
      case "br":
      case "hr":
        return h(token.type, null);
      case "code":
        return h("pre", null, token.text);
      case "codespan":
        return h("code", null, token.text);
      case "checkbox":
        return token.checked ? "☑ " : "☐ ";
      case "list":
        return h(
          token.ordered ? "ol" : "ul",
          { start: token.start || undefined },
          token.items.map((item) => h("li", null, render(item.tokens, cite))),
        );
      case "table": {
        const row = (tag: string, cells: { tokens: Token[] }[]) =>
          h("tr", null, ...cells.map((cell) => h(tag, null, render(cell.tokens, cite))));
        return h(
          "table",
          null,
          h("thead", null, row("th", token.header)),
          h("tbody", null, ...token.rows.map((cells) => row("td", cells))),
        );
      }
      case "link":
        return /^(https?|mailto):/i.test(token.href)
          ? h("a", { href: token.href, title: token.href, target: "_blank", rel: "noreferrer" }, inner)
          : inner;
      case "image":
        return h("span", { class: "muted" }, `[image: ${token.text}]`);
      case "text":
      case "escape":
        return inner ?? words(token.text, cite);
      case "html":
        return token.block ? h("p", { class: "literal" }, token.raw.trimEnd()) : token.raw;
      default:
        return token.raw;
    }
  });
}
