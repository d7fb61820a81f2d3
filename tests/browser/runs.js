// Follows Streamlit's messages, so that a test knows of a run before the page shows it.
// The numbers are those of the fields in its BackMsg, ClientState and ForwardMsg.
if (!window.runs) {
  const [RERUN, FRAGMENT, STARTED, FINISHED, FOR_RERUN] = [11, 5, 4, 6, 2];
  const runs = (window.runs = { asked: 0, started: 0, finished: 0 });

  /** A protocol buffer's numbers and byte strings, by field. */
  const fields = (bytes) => {
    const found = {};
    let at = 0;
    const varint = () => (bytes[at] & 127) + (bytes[at++] & 128 ? 128 * varint() : 0);
    while (at < bytes.length) {
      const [tag, value] = [varint(), varint()];
      found[tag >> 3] = tag & 7 ? bytes.subarray(at, (at += value)) : value;
    }
    return found;
  };

  window.WebSocket = class extends WebSocket {
    constructor(...given) {
      super(...given);
      this.addEventListener("message", ({ data }) => {
        const message = fields(new Uint8Array(data));
        if (STARTED in message) runs.started = runs.asked;
        if (FINISHED in message && message[FINISHED] !== FOR_RERUN) runs.finished = runs.started;
      });
    }

    send(bytes) {
      const rerun = fields(bytes)[RERUN];
      if (rerun && !fields(rerun)[FRAGMENT]?.length) runs.asked++;
      super.send(bytes);
    }
  };
}
