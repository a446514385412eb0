<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    current: boolean;
    onopen: () => void;
    tags: Snippet;
    children: Snippet;
  }
  const { title, current, onopen, tags, children }: Props = $props();

  let button: HTMLButtonElement;

  $effect(() => {
    if (current) button.scrollIntoView({ block: 'nearest' });
  });
</script>

<li>
  <button bind:this={button} aria-current={current} onclick={onopen}>
    <span class="title"><strong class="clipped">{title}</strong>{@render tags()}</span>
    {@render children()}
  </button>
</li>

<style>
  button {
    display: grid;
    width: 100%;
    padding: 8px 14px 8px 11px;
    border: 0;
    border-left: 3px solid transparent;
    border-radius: 0;
    font-size: 13px;
    text-align: left;
    background: none;
  }

  button:hover:enabled {
    border-color: transparent;
    background: var(--raised);
  }

  button[aria-current='true']:enabled {
    border-color: var(--accent);
    background: var(--raised);
  }

  li {
    border-bottom: 1px solid var(--line);
  }

  .title {
    display: flex;
    align-items: center;
    gap: 8px;
    min-width: 0;
    font-size: 14px;
  }

  strong {
    font-weight: 600;
  }
</style>
