"""Measures how much of each document of a pair the other explains, and what it conspicuously lacks."""

from typing import NamedTuple

import numpy as np

from crosspair.arrays import Flags, Floats, Ints, Ragged
from crosspair.documents.evidence import Evidence, Expectations
from crosspair.documents.linking import Links, link
from crosspair.documents.side import Side
from crosspair.jit import kernel

_EDGE_TOKENS = 12  # siblings such as libfoo and libfoo-dev differ in their title and their last sentence
_RUN_RECOVERY = 0.25  # how much explained text mends a stretch of unexplained text


class Account(NamedTuple):
    """Totals over one document's tokens, for each pair. Gains and costs are in nats."""

    possible: Floats  # the gain if every word were explained
    gained: Floats
    gained_anywhere: Floats  # ignoring word order
    at_stake: Floats  # the cost if no word were explained
    missing: Floats
    missing_anywhere: Floats
    unshared_at_stake: Floats  # a link counts only if both its words prefer it
    unshared: Floats
    copies_at_stake: Floats
    copies_missing: Floats
    own_length: Floats  # these five discount the lines that other documents have too
    own_possible: Floats
    own_gained: Floats
    own_at_stake: Floats
    own_missing: Floats
    missing_run: Floats  # in the worst stretch
    unshared_run: Floats
    head_coverage: Floats
    missing_head: Floats
    unshared_head: Floats
    copies_missing_head: Floats
    missing_tail: Floats


class Comparison(NamedTuple):
    source: Account
    target: Account
    anchors: Ints
    anchors_in_order: Ints


def compare(source: Side, target: Side, evidence: Evidence, sources: Ints, targets: Ints) -> Comparison:
    words = source.words(sources), target.words(targets)
    tokens = words[0].renumber(source.stems.of_word), words[1].renumber(target.stems.of_word)
    repeats = source.line_repeats.take(source.documents[sources]), target.line_repeats.take(target.documents[targets])
    linked = link(*tokens, evidence.table, len(target.stems))
    accounts = np.empty((2, len(Account._fields), len(sources)), np.float32)
    for side, (links, expected) in enumerate([(linked.source, evidence.source), (linked.target, evidence.target)]):
        copied = evidence.copying[side].copied(words[side], words[1 - side])
        per_token = tokens[side], words[side].values, repeats[side].values, copied, links
        _account(*per_token, evidence.table.weights, evidence.gains, expected, accounts[side])
    return Comparison(Account(*accounts[0]), Account(*accounts[1]), *linked.anchors.T)


@kernel
def _account(
    stems: Ragged,
    words: Ints,
    repeats: Ints,
    copied: Flags,
    links: Links,
    strengths: Floats,
    gains: Floats,
    expected: Expectations,
    accounts: Floats,
) -> None:
    zero, one, recovery = np.float32(0), np.float32(1), np.float32(_RUN_RECOVERY)
    for pair in range(len(stems.bounds) - 1):
        first, stop = stems.bounds[pair], stems.bounds[pair + 1]
        possible = gained = gained_anywhere = at_stake = missing = missing_anywhere = zero
        unshared_at_stake = unshared = copies_at_stake = copies_missing = zero
        own_length = own_possible = own_gained = own_at_stake = own_missing = zero
        run = worst_run = unshared_run = worst_unshared_run = zero
        head_coverage = missing_head = unshared_head = copies_missing_head = missing_tail = zero
        for token in range(first, stop):
            at = np.uint64(token)
            stem, entry, closeness = np.uint32(stems.values[at]), links.entries[at], links.closeness[at]
            rarity, cost, unshared_cost = (
                expected.rarity[stem],
                expected.missing_cost[stem],
                expected.unshared_cost[stem],
            )
            copy_cost, own = expected.copy_cost[np.uint32(words[at])], one / np.float32(repeats[at])
            credit = gain = zero
            if entry >= 0:
                # A word's second-best translation explains it nearly as well as its best; a stray one does not.
                credit = min(one, (one + one) * strengths[np.uint32(entry)] / expected.best_strength[stem])
                gain = gains[np.uint32(entry)]
            lost = cost * (one - credit * closeness)
            lost_alone = unshared_cost * (one - credit * closeness * closeness * np.float32(links.mutual[at]))
            possible += rarity
            gained += gain * closeness
            gained_anywhere += gain
            at_stake += cost
            missing += lost
            missing_anywhere += cost * (one - credit)
            unshared_at_stake += unshared_cost
            unshared += lost_alone
            copies_at_stake += copy_cost
            copies_missing += copy_cost * np.float32(not copied[at])
            own_length += own
            own_possible += own * rarity
            own_gained += own * gain * closeness
            own_at_stake += own * cost
            own_missing += own * lost
            run = max(zero, run + lost - (cost - lost + gain * closeness) * recovery)
            unshared_run = max(zero, unshared_run + lost_alone - (unshared_cost - lost_alone) * (recovery + recovery))
            worst_run, worst_unshared_run = max(worst_run, run), max(worst_unshared_run, unshared_run)
            if token - first < _EDGE_TOKENS:
                head_coverage, missing_head = gained / possible, missing
                unshared_head, copies_missing_head = unshared, copies_missing
            if stop - token <= _EDGE_TOKENS:
                missing_tail += lost
        totals = (
            possible, gained, gained_anywhere, at_stake, missing, missing_anywhere,
            unshared_at_stake, unshared, copies_at_stake, copies_missing,
            own_length, own_possible, own_gained, own_at_stake, own_missing,
            worst_run, worst_unshared_run,
            head_coverage, missing_head, unshared_head, copies_missing_head, missing_tail,
        )  # fmt: skip
        for index in range(len(totals)):
            accounts[index, pair] = totals[index]
