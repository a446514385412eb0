<script lang="ts">
  import { commandGroups, offer } from '../commands.svelte.ts';
  import Dialog from './Dialog.svelte';

  const { note }: { note: string } = $props();

  let shown = $state(false);

  const NAMES: Readonly<Record<string, string | undefined>> = {
    ' ': 'Space',
    Escape: 'Esc',
    ArrowUp: '↑',
    ArrowDown: '↓',
    ArrowLeft: '←',
    ArrowRight: '→',
  };

  function show(): void {
    shown = true;
  }

  offer('Help', [{ label: 'List the keys', keys: ['?'], run: show }]);
</script>

<button onclick={show}>Keys <kbd>?</kbd></button>

{#if shown}<Dialog title="Keys" onclose={() => (shown = false)}>
    <ul>
      {#each Object.values(commandGroups).flat() as { label, keys } (label)}
        <li>
          <span>{label}</span>{#each keys as key (key)}<kbd>{NAMES[key] ?? key}</kbd>{/each}
        </li>
      {/each}
    </ul>
    <p class="quiet">{note}</p>
  </Dialog>{/if}

<style>
  ul {
    columns: 2;
    column-gap: 40px;
  }

  li {
    display: flex;
    align-items: start;
    gap: 6px;
    padding: 3px 0;
    break-inside: avoid;
  }

  li span {
    flex: 1;
  }
</style>
