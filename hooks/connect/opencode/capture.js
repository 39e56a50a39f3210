export const DocmancerCapture = async ({ directory }) => ({
  event: async ({ event }) => {
    if (event?.type === "session.idle") await hook("stop", { session_id: event.properties?.sessionID, cwd: directory });
  },
});
