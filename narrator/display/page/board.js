(function () {
  "use strict";
  var SMALLEST_NAME = 0.58;
  var SMALLEST_TITLE = 0.5;
  var root = document.documentElement;
  var isNew;

  function each(selector, action) {
    [].forEach.call(document.querySelectorAll(selector), action);
  }

  // A name shrinks to fit one line. If that is not enough, several words take two lines, and one word is cut short.
  function fitName(name) {
    name.className = "name";
    name.style.fontSize = "1em";
    var text = document.createRange();
    text.selectNodeContents(name);
    var share = name.getBoundingClientRect().width / text.getBoundingClientRect().width;
    if (share < 1) {
      name.style.fontSize = Math.max(0.95 * share, SMALLEST_NAME) + "em";
    }
    if (share < SMALLEST_NAME) {
      name.className = "name wrapped";
      if (name.scrollWidth > name.clientWidth) {
        name.className = "name";
      }
    }
  }

  function fitTitle(title) {
    var size = 1;
    do {
      title.style.fontSize = size + "em";
      size -= 0.05;
    } while (size >= SMALLEST_TITLE && title.offsetHeight > title.parentNode.clientHeight);
  }

  function fit() {
    each(".name", fitName);
    each(".leaders h3 bdi", fitTitle);
  }

  function showBoard(board) {
    root.lang = board.lang;
    root.dir = board.dir;
    // The server has escaped every name, and the page's policy lets no other script run.
    document.getElementById("board").outerHTML = board.html;
    isNew = true;
  }

  function showClock(clock) {
    var timer = document.getElementById("timer");
    if (timer) {
      timer.textContent = clock.text;
      document.getElementById("time-left").style.width = 100 * clock.share + "%";
    }
    if (isNew) {
      isNew = false;
      fit(); // Only now, since the timer's figures take their room from the speaker's name.
    }
    root.classList[clock.ending ? "add" : "remove"]("ending");
  }

  window.addEventListener("resize", fit);
  follow({ board: showBoard, clock: showClock });
})();
