// Commands as data: the keyboard and the list of keys both read them from here.

export interface Command {
  readonly label: string;
  /** As `KeyboardEvent.key` gives them, letters in capitals. */
  readonly keys: readonly string[];
  /** A key held down does not repeat it. */
  readonly once?: boolean;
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

export const isTyping = ({ target }: Event): boolean =>
  target instanceof Element && target.matches('input, textarea, select');

export function runCommand(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog[open]')) return;
  const target = event.target as HTMLElement;
  if (isTyping(event)) {
    if (event.key === 'Escape' || event.key === 'Enter') target.blur();
    return;
  }
  // These press a button that the keyboard has moved to, unless that is only a row of a list.
  if ([' ', 'Enter'].includes(event.key) && target.matches('button:focus-visible:not([aria-current])'))
    return;
  const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
  const command = Object.values(commandGroups)
    .flat()
    .find(({ keys }) => keys.includes(key));
  if (!command) return;
  event.preventDefault();
  // Or a later Enter would press the button that was last used, instead of running its own command.
  if (target.matches('button')) target.blur();
  if (!(event.repeat && command.once)) command.run();
}
