/** Names made distinct, as for runs from different clusters that share a job id. The second becomes `name#2`. */
export function distinctNames(names: string[]): string[] {
  const counts = new Map<string, number>();
  return names.map((name) => {
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return counts.get(name) === 1 ? name : `${name}#${counts.get(name)}`;
  });
}
