export const DocmancerRecall = async ({ directory }) => {
  const started = new Set();
  let compacted; // the hook that lets everything be delivered again
  return {
    "chat.message": async (input, output) => {
      try {
        const id = input.sessionID;
        const typed = output.parts.filter((part) => part.type === "text" && !part.synthetic);
        if (typed.length === 0) return;
        const session = { session_id: id, cwd: directory };
        const contexts = [];
        await compacted;
        if (!started.has(id)) {
          started.add(id);
          contexts.push(await hook("start", session));
        }
        contexts.push(await hook("prompt", { ...session, prompt: typed.map((part) => part.text).join("\n") }));
        const text = contexts.filter(Boolean).join("\n\n");
        if (!text) return;
        // A part is stored with its message, so later turns see it too. Parts are ordered by id.
        const { id: last, messageID, sessionID } = output.parts.at(-1);
        output.parts.push({ id: `${last}m`, messageID, sessionID, type: "text", text, synthetic: true });
      } catch {
        // The turn goes on without memory.
      }
    },
    event: async ({ event }) => {
      const id = event?.properties?.sessionID;
      if (event?.type !== "session.compacted" || !id) return;
      started.delete(id);
      compacted = hook("compact", { session_id: id, cwd: directory });
    },
  };
};
