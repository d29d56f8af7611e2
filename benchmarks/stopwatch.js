// Time from the last press of a key or button to the frame that shows an event's result.
window.stopwatch = {
  arm(event) {
    this.lap = new Promise((resolve) => (this.waiting = { event, resolve }));
    for (const name of this.listening ? [] : ["view", "highlight"]) {
      mapperlab.on(name, () => this.stop(name));
    }
    this.listening = true;
  },

  stop(event) {
    if (this.waiting?.event !== event) return;
    const { resolve } = this.waiting;
    this.waiting = null;
    // After this task, so that Cytoscape's own frame request comes first.
    queueMicrotask(() =>
      requestAnimationFrame(() => {
        const painted = new MessageChannel();
        painted.port1.onmessage = () => resolve((performance.now() - this.pressed) / 1000);
        painted.port2.postMessage(null);
      }),
    );
  },

  countFrames() {
    const frames = (this.frames = []);
    const count = (time) => this.frames === frames && frames.push(time) && requestAnimationFrame(count);
    requestAnimationFrame(count);
  },

  meanFrame() {
    const { frames } = this;
    this.frames = null;
    return (frames.at(-1) - frames[0]) / (frames.length - 1) / 1000;
  },
};

for (const type of ["keydown", "pointerup"]) {
  addEventListener(type, (event) => event.key !== "Shift" && (stopwatch.pressed = event.timeStamp), true);
}
