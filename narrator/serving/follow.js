// Calls `handlers[name]` for each of the server's events, and gives the page the class `lost` while it is cut off.
// Plain JavaScript of 2009, since a television's browser is seldom updated.
function follow(handlers) {
  "use strict";
  var SILENCE_MS = 12000; // The server speaks at least every 5 s.
  var RETRY_MS = 1000;
  var root = document.documentElement;
  var source, timeout;

  function after(milliseconds, action) {
    clearTimeout(timeout);
    timeout = setTimeout(action, milliseconds);
  }

  function take(event) {
    root.classList.remove("lost");
    handlers[event.type](JSON.parse(event.data));
    after(SILENCE_MS, lose);
  }

  // A browser's own retry gives up after a refusal, and never notices a server whose power was cut.
  function lose() {
    source.close();
    root.classList.add("lost");
    after(RETRY_MS, connect);
  }

  function connect() {
    source = new EventSource("events");
    Object.keys(handlers).forEach(function (name) {
      source.addEventListener(name, take);
    });
    source.onerror = lose;
    after(SILENCE_MS, lose);
  }

  connect();
}
