// Commands as data: the keyboard and the list of keys both read them from here.

export interface Command {
  readonly label: string;
  /** As `KeyboardEvent.key` gives them, letters in capitals. */
  readonly keys: readonly string[];
  readonly run: () => void;
}

export const commandGroups = $state<Record<string, readonly Command[]>>({});

/** Offers commands for as long as the calling component is on screen. */
export function offer(group: string, commands: readonly Command[]): void {
  $effect(() => {
    commandGroups[group] = commands;
    return () => (commandGroups[group] = []);
  });
}

export function runCommand(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog[open]')) return;
  // Space presses a button that the keyboard has moved to, unless that is only a row of the list.
  if (event.key === ' ' && (event.target as Element).matches('button:focus-visible:not([aria-current])'))
    return;
  const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
  const command = Object.values(commandGroups)
    .flat()
    .find(({ keys }) => keys.includes(key));
  if (!command) return;
  event.preventDefault();
  command.run();
}
