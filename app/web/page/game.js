// What the page knows of the game, which is only what the host has told it. Seats count from 1.

/**
 * @typedef {{style: string, size: number[], marks: string[], marks_fall: boolean}} Notation
 * @typedef {{name: string, title: string, summary: string, notation: Notation, seats_own_marks: boolean,
 *   move_limit: number}} Variant
 * @typedef {{name: string, bot: boolean, symbol: string | null, presence: string}} Player
 * @typedef {{winners: number[] | null, reason: string, seat?: number, detail?: string, line: string[]}} Outcome
 * @typedef {{marks: Record<string, string>, turn: number | null, legal: string[], outcome: Outcome | null,
 *   claims?: Record<string, string>, blocked?: string[], closed?: string[], forbidden?: string[],
 *   vanishing?: string[], status?: string}} Position
 * @typedef {{offer: string, seat: number, waiting: number[]}} Offer
 * @typedef {{variants: string[][], opponents: string[][]}} Choices
 * @typedef {{game: Variant, seats: Player[], moves: string[], movers: number[], lines: string[][], purpose: string,
 *   clock?: {seconds: number, increment: number}}} Start
 * @typedef {{move: string, seat: number, before: string, after: string, mistake: boolean, better: string | null,
 *   line?: string[], length?: number | null, guess?: {doubtful: boolean, better: string | null}}} JudgedMove
 * @typedef {{moves: JudgedMove[], points: {score: number | null, proved: boolean}[], done: boolean}} Review
 * @typedef {{value: string, moves: {move: string, value: string, guess: number | null}[]}} Analysis
 * @typedef {{line: string[], length: number | null}} Outlook
 * @typedef {{event: "joined", seat: number | null, title: string, local?: number[], choices?: Choices}
 *   | {event: "seats", seats: Player[]}
 *   | {event: "started"} & Start
 *   | {event: "turn" | "ended", id?: number, position: Position, clocks?: number[]}
 *   | {event: "moved", seat: number, move: string}
 *   | {event: "undone", count: number}
 *   | {event: "offered"} & Offer
 *   | {event: "declined", seat: number}
 *   | {event: "rejected", reason: string}
 *   | {event: "hint", move: string | null}
 *   | {event: "review"} & Review
 *   | {event: "analysis"} & Analysis
 *   | {event: "outlook"} & Outlook
 *   | {event: "notice", text: string}
 *   | {event: "offline" | "replaced" | "closed" | "pong"}} GameEvent
 */

export class Game {
  /** @type {"connecting" | "online" | "offline" | "replaced" | "closed"} */
  connection = "connecting";
  title = "noughts";
  /** @type {number[]} The seats that this page plays. */
  own = [];
  /** @type {Choices | undefined} Only a local game has them. */
  choices;
  /** @type {Player[]} */
  players = [];
  /** @type {Start | undefined} */
  start;
  /** @type {{seat: number, move: string}[]} */
  moves = [];
  /** @type {Position | undefined} */
  position;
  /** @type {number | undefined} The turn that this page has not yet answered. */
  turnId;
  /** @type {number[]} */
  clocks = [];
  clocksReadAt = 0;
  /** @type {Offer | undefined} */
  offer;
  /** @type {string | null} */
  hint = null;
  /** A move is on its way to the host. */
  isSending = false;
  /** The undos since the last new move. */
  undos = 0;
  /** @type {Review | undefined} */
  review;
  /** @type {Analysis | undefined} Of the position on the board, as is the outlook. */
  analysis;
  /** @type {Outlook | undefined} */
  outlook;

  /** @param {GameEvent} event */
  follow(event) {
    switch (event.event) {
      case "joined":
        this.connection = "online";
        this.title = event.title;
        this.own = event.local ?? (event.seat ? [event.seat] : []);
        this.choices = event.choices;
        this.turnId = undefined;
        break;
      case "seats":
        this.players = event.seats;
        // A game that is resumed waits for all its players.
        if (event.seats.some(({ presence }) => presence === "expected")) [this.position, this.clocks] = [undefined, []];
        break;
      case "started":
        this.start = event;
        this.players = event.seats;
        this.moves = event.moves.map((move, index) => ({ seat: event.movers[index], move }));
        this.position = this.offer = undefined;
        this.undos = 0;
        if (!this.isReview) this.review = undefined;
        break;
      case "turn":
      case "ended":
        this.position = event.position;
        this.turnId = event.id;
        this.clocks = event.clocks ?? [];
        this.clocksReadAt = performance.now();
        this.hint = null;
        this.analysis = this.outlook = undefined;
        this.isSending = false;
        if (event.event === "ended") this.offer = undefined;
        break;
      case "moved":
        this.moves.push(event);
        break;
      case "undone":
        this.moves.length -= event.count;
        this.undos++;
        this.offer = undefined;
        break;
      case "offered":
        this.offer = event;
        break;
      case "declined":
        this.offer = undefined;
        break;
      case "rejected":
        this.isSending = false;
        break;
      case "hint":
        this.hint = event.move;
        break;
      case "review":
        this.review = event;
        break;
      case "analysis":
        this.analysis = event;
        break;
      case "outlook":
        this.outlook = event;
        break;
      case "offline":
        if (this.connection !== "closed") this.connection = "offline";
        break;
      case "replaced":
      case "closed":
        this.connection = event.event;
    }
  }

  get isReview() {
    return this.start?.purpose === "review";
  }

  /** In a review, how many of the moves on the board are the game's. */
  get movesOfGame() {
    const other = this.moves.findIndex(({ move }, index) => this.review && move !== this.review.moves[index]?.move);
    return other < 0 ? this.moves.length : other;
  }

  get canMove() {
    const isOwnTurn = this.own.includes(this.position?.turn ?? 0) && this.turnId !== undefined;
    return isOwnTurn && this.connection === "online" && !this.isSending;
  }

  /**
   * Where two share the page, neither is "you".
   * @param {number} seat
   */
  isYou(seat) {
    return this.own.length === 1 && this.own[0] === seat;
  }

  /** @param {number} seat */
  secondsLeft(seat) {
    const runs = seat === this.position?.turn && this.connection !== "closed";
    return Math.max(0, this.clocks[seat - 1] - (runs ? (performance.now() - this.clocksReadAt) / 1000 : 0));
  }

  /**
   * @param {number} seat
   * @returns {string | undefined} unless the seats share their marks
   */
  markOf(seat) {
    return this.start?.game.seats_own_marks ? this.start.game.notation.marks[seat - 1] : undefined;
  }

  /**
   * What a mark looks like, since a profile may have chosen its own.
   * @param {string} mark
   */
  symbol(mark) {
    const variant = this.start?.game;
    return (variant?.seats_own_marks && this.players[variant.notation.marks.indexOf(mark)]?.symbol) || mark;
  }

  /** The moves of the last player to have moved, since a turn may have several. */
  get lastMoves() {
    let first = this.moves.length;
    while (first > 0 && this.moves[first - 1].seat === this.moves.at(-1)?.seat) first--;
    return this.moves.slice(first);
  }
}
