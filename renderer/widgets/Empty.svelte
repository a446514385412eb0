<script lang="ts">
  import type { Snippet } from 'svelte';

  const { children }: { children: Snippet } = $props();
</script>

<div>{@render children()}</div>

<style>
  div {
    position: absolute;
    inset: 0;
    display: grid;
    place-content: center;
    gap: 14px;
    text-align: center;
    background: var(--ground);
  }

  div :global(h2) {
    font-size: 22px;
  }

  div :global(button) {
    margin: 0 4px;
    padding: 8px 16px;
  }
</style>
