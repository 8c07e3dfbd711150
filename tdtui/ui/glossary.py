"""Every word and symbol on the screen: the term, its ink, and what it means."""

from tdtui.learning.catalog import METHODS


def _words(*entries: tuple[str, str]) -> list[tuple[str, str, str]]:
    return [(term, "bold", meaning) for term, meaning in entries]


GLOSSARY = {
    "The problem": [
        *_words(
            ("agent", "The learner. It finds out about the world only by acting."),
            ("S, state", "Where the agent is. On a map: (row,column), counted from 0."),
            ("A, action", "What it does there. A small a stands for any action."),
        ),
        ("R, reward", "reward bold", "What the world pays for one step. A cost is negative."),
        *_words(
            ("S′, A′", "The next state, and the next action."),
            ("step", "One action, with its reward and its next state."),
            ("episode", "The steps from a start to a terminal state, such as the goal."),
            ("terminal", "A state that ends the episode. It is worth 0."),
            ("cut short", "The episode ran out of steps. Its last state keeps its worth."),
            ("return", "All the rewards from now to the end, discounted by γ."),
            ("policy, π", "How the agent picks actions: a chance for each, in each state."),
        ),
    ],
    "Learning": [
        *_words(
            ("Q(S,A)", "The Q-value: the agent's guess at the return of A in S."),
            ("V(S), value", "Its guess at the return from S: the best Q-value there."),
        ),
        ("target", "target bold", "A better guess: the reward, plus γ times what S′ is worth."),
        ("δ, TD error", "error bold", "The target minus the old guess: the surprise of this step."),
        ("update", "changed", "Moving a guess toward its target: new = old + α·δ."),
        *_words(
            ("TD", "Temporal difference: learning one guess from the next, step by step."),
            ("α", "The step size: the share of δ by which a guess moves."),
            ("γ", "The discount. A reward one step later counts γ times as much."),
            ("ε", "The chance of exploring."),
            ("greedy", "Taking an action with the best value. In a tie, any of them."),
            ("exploring", "Taking any action at random, the best one included."),
            ("ε-greedy", "Exploring with chance ε, and greedy otherwise."),
            ("softmax, T", "Better actions are likelier. A high temperature T evens them out."),
            ("n, k", "In a formula for α or ε: the count for this entry, and the episode."),
            ("max, argmax", "The largest value; the action that has it."),
            ("Σ", "A sum, here over all the actions."),
            ("←", "In a formula: becomes."),
            ("worth", "Another word for value."),
            ("chance", "How likely the policy is to take an action."),
            ("seed", "The number that decides all the luck. One seed, one history."),
        ),
    ],
    "Marks": [
        ("@", "agent", "The agent, with the action that it will take next."),
        (
            "◆",
            "changed",
            "Where a value was just updated. The cell shows its best, which may differ.",
        ),
        (
            "∘",
            "change",
            "Also updated (traced, or replayed by planning), or waiting for its update.",
        ),
        *_words(
            ("↑ → ↓ ←", "A state's best action. Tied ones stand side by side, or as +."),
            ("━▶", "The greedy path: where the best actions lead from the start."),
            ("•", "The trail: where the agent has just been."),
            ("S G H", "The start, the goal and a hole. Their number is a reward, not a value."),
            ("exit", "Its only action pays its number and ends the episode. Below is its value."),
            ("wind ↑1", "It pushes the agent up by that many cells, after a move from there."),
            ("T", "In Blackjack: the dealer shows a ten."),
            ("★", "The goal was just reached."),
            ("↝ ≈", "The agent slipped; the wind was stronger (a gust) or weaker (a lull)."),
            ("≈0 << >>", "A number too small, too low or too high for its cell."),
            ("≠ _", "With the true answer: not a best action; on the best path."),
            ("[ ]", "The state that you are inspecting."),
            ("○ ● ◇", "On the number line: the old value, the new one and the target."),
        ),
        ("✗", "danger", "A fall, or an episode that had one."),
        (" · ", "fresh0", "Nothing has been learned here yet. Elsewhere, lighter is worth more."),
    ],
    "Panels": _words(
        ("This update", "The backup diagram: S, the reward, S′, and lit, what the target uses."),
        ("Q-values", "Those of one state, each with the chance that the policy takes it."),
        ("TD error", "δ for each recent step. ▲ and ▼ are off the scale."),
        ("Reward", "Each episode's total, and its moving mean. Rising means learning."),
        ("if greedy", "What an episode would come to on average, with no exploring."),
        ("stuck", "With no exploring, the agent might go in circles and never finish."),
        ("best", "The most that any policy earns on average. Exploring costs some of it."),
        ("Steps", "The length of each episode, where all pay the same. Falling means learning."),
        ("┊", "On a curve: the algorithm was switched here."),
        ("exact, true", "Worked out from the world's rules, which the agent never sees."),
        ("ε-best", "The exact values of the best policy that still explores."),
        ("RMS error", "The typical distance between the learned values and the true ones."),
        ("visits", "How often the agent has acted in a state."),
    ),
    "Methods": _words(
        *((method.title, f"It {method.about}.") for method in METHODS.values()),
        ("prediction", "Learning V for a policy that stays fixed. Control also improves it."),
        ("b, ρ", "A behaviour that acts in place of π, and π's chance of an action over b's."),
        ("Q₁, Q₂", "Double Q's two tables. One picks the next action, and the other judges it."),
        ("n-step", "n is how many rewards an n-step target adds up."),
        ("z, λ", "The trace: how recently something was visited. It fades by γ·λ a step."),
        ("planning", "Learning from remembered steps, or from the world's rules."),
        ("sweep", "A planner's update of every state."),
        ("batch, pass", "A fixed set of episodes, and learning from all of them once more."),
    ),
}
