// A person's marks and notes on one session and its messages.
/** @import { Annotation, MarkType } from "../../clients/annotations.js" */
/** @import { ButtonStyle } from "../../ui/actions.js" */
import { path } from "../../shell/visit.js";
import { ask, button, copy, toggle } from "../../ui/actions.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { field, when } from "../../ui/widgets.js";
import { annotations } from "./clients.js";

/** @typedef {Awaited<ReturnType<typeof openNotebook>>} Notebook */

/** @param {Annotation} note */
function noteView({ annotation_id: id, note_text, updated_at }) {
  const element = h("div", "note", icon("note"), h("div", "grow verbatim", note_text), when(Number(updated_at)));
  const work = () => annotations.deleteAnnotation({ id }).then(() => element.remove());
  const confirm = () =>
    ask("Delete this note?", {
      fields: h("p", "verbatim", note_text),
      submit: "Delete",
      style: { kind: "danger" },
      work,
    });
  element.append(button("", confirm, { kind: "quiet", icon: "close", label: "Delete the note" }));
  return element;
}

/**
 * In what it returns, a `message_id` of null stands for the session itself.
 * @param {string} session_id
 */
export async function openNotebook(session_id) {
  const [marks, notes] = await Promise.all([
    annotations.listMarks({ session_id }),
    annotations.listAnnotations({ session_id }),
  ]);
  /** @type {Map<string | null, HTMLElement>} */
  const lists = new Map();

  /** @param {string | null} message_id */
  const targetOf = (message_id) => ({
    session_id,
    ...(message_id && { target_type: /** @type {const} */ ("message"), message_id }),
  });

  /**
   * @param {string} name
   * @param {MarkType} mark_type
   * @param {string | null} message_id
   * @param {ButtonStyle} style
   */
  function markToggle(name, mark_type, message_id, style) {
    const mark = { ...targetOf(message_id), mark_type };
    const isOn = marks.items.some((it) => it.mark_type === mark_type && it.message_id === message_id);
    return toggle(name, isOn, (on) => (on ? annotations.addMark({ body: mark }) : annotations.deleteMark(mark)), style);
  }

  /** @param {string | null} message_id */
  function askForNote(message_id) {
    const text = h("textarea", { rows: 4, required: true });
    async function work() {
      const { resource_id: id = "" } = await annotations.saveAnnotation({
        body: { ...targetOf(message_id), note_text: text.value },
      });
      lists.get(message_id)?.append(noteView(await annotations.getAnnotation({ id })));
    }
    ask(message_id ? "A note on this message" : "A note on this session", {
      fields: field("Note", text),
      submit: "Save",
      work,
    });
  }

  return {
    /** @param {string | null} message_id */
    notesOn(message_id) {
      const list = h("div", "region", notes.items.filter((note) => note.message_id === message_id).map(noteView));
      lists.set(message_id, list);
      return list;
    },
    sessionTools: () => [
      markToggle("Star", "star", null, { icon: "star" }),
      markToggle("Pin", "pin", null, { icon: "pin" }),
      button("Add a note", () => askForNote(null), { icon: "note" }),
    ],
    /** @param {string} id */
    toolsFor: (id) => [
      button("", () => copy(location.origin + path`/s/${session_id}?message=${id}`), {
        kind: "quiet",
        icon: "copy",
        label: "Copy a link to the message",
      }),
      button("", () => askForNote(id), { kind: "quiet", icon: "note", label: "Note on the message" }),
      markToggle("", "star", id, { kind: "quiet", icon: "star", label: "Star the message" }),
    ],
  };
}
