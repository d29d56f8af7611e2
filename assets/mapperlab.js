// What every other script builds on. Dash loads this file first, and the folders after it.
(() => {
  const listeners = {};
  const commands = {};
  const kept = {};
  const applied = {};
  const ARRAYS = { i4: Int32Array, f4: Float32Array, f8: Float64Array };

  window.dash_clientside = { ...window.dash_clientside, mapperlab: {} };

  const ml = (window.mapperlab = {
    callbacks: window.dash_clientside.mapperlab,
    byId: (id) => document.getElementById(id),

    on: (event, listener) => (listeners[event] ??= []).push(listener),
    emit: (event, ...values) => listeners[event]?.forEach((listener) => listener(...values)),

    /** An address on this server, which may stand behind a path prefix. */
    url: (path) => JSON.parse(ml.byId("_dash-config").text).requests_pathname_prefix + path,

    set: (id, props) => window.dash_clientside.set_props(id, props),

    /** Set only the properties that differ from last time: each costs Dash a render. */
    apply(propsById) {
      for (const [id, props] of Object.entries(propsById)) {
        const changed = Object.entries(props).filter(([name, value]) => ml.note(id, name, value));
        if (changed.length) ml.set(id, Object.fromEntries(changed));
      }
    },

    /** Record that a property now has a value, and say whether that is news. */
    note(id, name, value) {
      // Dash reports an empty box as undefined when it loses the focus, which is no edit.
      const text = JSON.stringify(value === "" ? null : (value ?? null));
      const known = (applied[id] ??= {});
      return known[name] !== text && Boolean((known[name] = text));
    },

    decode({ dtype, bdata }) {
      const text = atob(bdata);
      const bytes = new Uint8Array(text.length);
      for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
      return new ARRAYS[dtype](bytes.buffer);
    },

    /** Name a command, for `run` and for `action` buttons. */
    define: (name, handler) => (commands[name] = handler),
    run(command, event) {
      for (const [name, value] of Object.entries(command)) commands[name](value, event);
    },

    /** Add a part, as JSON, to the state that a reload and a shared link bring back. */
    keep: (name, part) => (kept[name] = part),
    snapshot: () => Object.fromEntries(Object.keys(kept).map((name) => [name, kept[name].save()])),
    restore(state) {
      for (const [name, part] of Object.entries(kept)) {
        if (state[name] != null) part.restore(state[name]);
      }
    },

    /** Dash loads Plotly and Cytoscape late; this waits until `find` returns something. */
    once: (find) =>
      new Promise((resolve) => {
        const look = () => (find() ? resolve(find()) : setTimeout(look, 20));
        look();
      }),

    afterPaint: (action) => requestAnimationFrame(() => setTimeout(action)),

    element(tag, properties, ...children) {
      const element = Object.assign(document.createElement(tag), properties);
      element.append(...children);
      return element;
    },

    /** A button in the page's style. `properties` are those of the element. */
    button: (className, onclick, content, properties) =>
      ml.element("button", { type: "button", className: `button ${className}`, onclick, ...properties }, ...[content].flat()),
  });

  ml.define("tool", (name, event) => ml.emit(`tool:${name}`, event?.target.closest("button")));
  // Deferred, because a command sets properties, and Dash is still busy with this one.
  ml.callbacks.command = (command) => void setTimeout(() => ml.run(command));
  ml.callbacks.start = (controls) => void setTimeout(() => ml.emit("start", controls));

  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-command]");
    if (button) ml.run(JSON.parse(button.dataset.command), event);
  });
})();
