// Plain JavaScript of 2009, since a television's browser is seldom updated.
(function () {
  "use strict";
  var SILENCE_MS = 12000; // The server speaks at least every 5 s.
  var RETRY_MS = 1000;
  var SMALLEST_NAME = 0.58;
  var root = document.documentElement;
  var source, timeout, isNew;

  function after(milliseconds, action) {
    clearTimeout(timeout);
    timeout = setTimeout(action, milliseconds);
  }

  // A name shrinks to fit one line. One that is still too long takes two lines, and then is cut.
  function fitNames() {
    [].forEach.call(document.querySelectorAll(".name"), function (name) {
      name.style.fontSize = "";
      name.style.whiteSpace = "nowrap";
      var share = name.clientWidth / name.scrollWidth;
      name.style.fontSize = share < 1 ? Math.max(0.97 * share, SMALLEST_NAME) + "em" : "";
      name.style.whiteSpace = "";
    });
  }

  function showBoard(event) {
    var board = JSON.parse(event.data);
    root.lang = board.lang;
    root.dir = board.dir;
    // The server has escaped every name, and the page's policy lets no other script run.
    document.getElementById("board").outerHTML = board.html;
    isNew = true;
  }

  function showClock(event) {
    var clock = JSON.parse(event.data);
    var timer = document.getElementById("timer");
    if (timer) {
      timer.textContent = clock.text;
      document.getElementById("time-left").style.width = 100 * clock.share + "%";
    }
    if (isNew) {
      isNew = false;
      fitNames(); // Only now, since the timer's figures take their room from the speaker's name.
    }
    root.classList.toggle("ending", clock.ending);
    root.classList.remove("lost");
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
    source.addEventListener("board", showBoard);
    source.addEventListener("clock", showClock);
    source.onerror = lose;
    after(SILENCE_MS, lose);
  }

  window.addEventListener("resize", fitNames);
  connect();
})();
