<script lang="ts">
  import { commandGroups, offer } from '../commands.svelte.ts';

  let dialog: HTMLDialogElement;

  const NAMES: Readonly<Record<string, string | undefined>> = {
    ' ': 'Space',
    Escape: 'Esc',
    ArrowUp: '↑',
    ArrowDown: '↓',
    ArrowLeft: '←',
    ArrowRight: '→',
  };

  function show(): void {
    dialog.showModal();
  }

  offer('Help', [{ label: 'List the keys', keys: ['?'], run: show }]);
</script>

<button onclick={show}>Keys <kbd>?</kbd></button>

<dialog bind:this={dialog} aria-label="Keys" closedby="any">
  <h2>Keys</h2>
  <ul>
    {#each Object.values(commandGroups).flat() as { label, keys } (label)}
      <li>
        <span>{label}</span>{#each keys as key (key)}<kbd>{NAMES[key] ?? key}</kbd>{/each}
      </li>
    {/each}
  </ul>
  <p class="quiet">
    Drag with the left button for window and level, the middle to pan, the right to zoom. The wheel changes
    image.
  </p>
  <form method="dialog"><button>Close</button></form>
</dialog>

<style>
  dialog {
    width: 720px;
    white-space: normal;
    padding: 20px 24px;
    border: 1px solid var(--line);
    border-radius: 10px;
    color: inherit;
    background: var(--panel);
  }

  dialog::backdrop {
    background: #000a;
  }

  ul {
    margin: 12px 0;
    columns: 2;
    column-gap: 40px;
  }

  li {
    display: flex;
    gap: 6px;
    padding: 4px 0;
    break-inside: avoid;
  }

  li span {
    flex: 1;
  }

  kbd {
    padding: 0 6px;
    border: 1px solid var(--line);
    border-radius: 4px;
    font: inherit;
    background: var(--raised);
  }

  form {
    margin-top: 12px;
    text-align: right;
  }
</style>
