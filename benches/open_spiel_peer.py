"""OpenSpiel's C++ MCTS: its speed, and its matches against `best`. compare.py runs this."""

import json
import subprocess
import sys
import time

import pyspiel

GAMES = {
    "3x3": "tic_tac_toe",
    "connect4": "connect_four",
    "ultimate": "ultimate_tic_tac_toe",
    "qubic": "gomoku(dims=3,size=4,connect=4)",
    "gomoku": "gomoku(dims=2,size=15,connect=5)",
    "4d": "gomoku(dims=4,size=4,connect=4)",
}


def searcher(
    game: pyspiel.Game, seed: int, simulations: int, seconds: float = -1
) -> pyspiel.MCTSBot:
    """With the settings of OpenSpiel's own example: uct_c 2, one rollout, and its solver on."""
    rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
    policy = pyspiel.ChildSelectionPolicy.UCT
    return pyspiel.MCTSBot(
        game, rollouts, 2.0, simulations, 2000, True, seed, False, policy, seconds
    )


def simulations_per_second(variant: str) -> float:
    game = pyspiel.load_game(GAMES[variant])

    def rate(seed: int) -> float:
        bot, start = searcher(game, seed, 10_000), time.process_time()
        simulations: int = bot.mcts_search(game.new_initial_state()).explore_count
        return simulations / (time.process_time() - start)

    return max(map(rate, range(3)))


def cell_name(variant: str, cell: int) -> str:
    """The two may see the board turned or mirrored, which changes no line."""
    if variant == "connect4":
        return str(cell + 1)
    if variant == "gomoku":
        return f"{chr(ord('a') + cell % 15)}{cell // 15 + 1}"
    if variant == "ultimate":
        coordinates = [cell // 9 % 3, cell // 27, cell % 3, cell // 3 % 3]
    else:
        coordinates = [cell // 4**axis % 4 for axis in range(3 if variant == "qubic" else 4)]
    return ",".join(str(coordinate + 1) for coordinate in coordinates)


class Peer:
    """OpenSpiel's side of one game."""

    def __init__(self, variant: str, seed: int, seconds: float) -> None:
        game = pyspiel.load_game(GAMES[variant])
        self.variant, self.state = variant, game.new_initial_state()
        self.bot = searcher(game, seed, 2**31 - 1, seconds)
        cells = 81 if variant == "ultimate" else game.num_distinct_actions()
        self.cells = {cell_name(variant, cell): cell for cell in range(cells)}

    def picks_board(self) -> bool:
        """In its `ultimate`, the choice of a board is a move of its own, with its own time."""
        return str(self.state.action_to_string(self.state.legal_actions()[0])).startswith("Choose")

    def choose(self) -> str:
        if self.variant != "ultimate":
            return cell_name(self.variant, self.bot.step(self.state))
        if self.picks_board():
            self.state.apply_action(self.bot.step(self.state))
        action = self.bot.step(self.state)
        board = int(self.state.action_to_string(action).removeprefix("Local board ")[0])
        return cell_name(self.variant, 9 * board + action)

    def follow(self, move: str) -> None:
        action = self.cells[move.split(",")[0] if self.variant == "connect4" else move]
        if self.variant == "ultimate":
            if self.picks_board():
                self.state.apply_action(action // 9)
            action %= 9
        self.state.apply_action_with_legality_check(action)


def play(noughts: str, variant: str, seed: int, seconds: float) -> int:
    """Gives 1 if `best` wins, 0 for a draw and -1 if it loses. The peer has ten times its time."""
    ours, peer = seed % 2, Peer(variant, seed, 10 * seconds)
    players = ["-p", "human", "-p", "human"]
    players[2 * ours + 1] = f"best:time={seconds},threads=1"
    command = [noughts, "play", variant, "--ui", "json", "--seed", str(seed), *players]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as game:
        assert game.stdin and game.stdout
        for event in map(json.loads, game.stdout):
            if event["event"] == "turn" and event["seat"] != ours + 1:
                print(
                    json.dumps({"command": "move", "move": peer.choose()}),
                    file=game.stdin,
                    flush=True,
                )
            elif event["event"] == "moved":
                peer.follow(event["move"])
            elif event["event"] in ("rejected", "ended"):
                break
        game.stdin.close()
        game.stdout.read()
    winners = [seat + 1 for seat, result in enumerate(peer.state.returns()) if result > 0]
    if event.get("reason") == "forfeit":
        return -1
    if not peer.state.is_terminal() or event.get("winners") != winners:
        sys.exit(f"the two disagree on {variant} with seed {seed}: {event}")
    return int(peer.state.returns()[ours])


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["speed", variant]:
            print(simulations_per_second(variant))
        case ["match", noughts, variant, games]:
            results = [play(noughts, variant, seed, 0.1) for seed in range(int(games))]
            print(*(results.count(result) for result in (1, 0, -1)))
