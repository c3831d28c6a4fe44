// The graphs of a sweep, which its rows take in turns.
import { Graphs } from "../abi/axes";

function word(pointer: usize, index: i32): i32 {
  return load<i32>(pointer + ((<usize>index) << 2));
}

/** How many turns each group of a `Graphs` record has. */
export function countChoices(graphs: usize): i32 {
  return word(graphs, Graphs.choices);
}

/** The graph that has this turn. */
export function graphInTurn(graphs: usize, turn: i64): usize {
  const choices = <i64>countChoices(graphs);
  const choice = word(word(graphs, Graphs.choicesPointer), <i32>(turn % choices));
  return word(word(graphs, Graphs.pointersPointer), <i32>(turn / choices) * word(graphs, Graphs.groupSize) + choice);
}
