<script lang="ts">
  import { imports } from './imports.svelte.ts';

  const { first, onimport }: { first: boolean; onimport: () => void } = $props();
</script>

<div>
  {#if first}
    <h2>Drop chest radiographs here</h2>
    <p class="quiet">DICOM, PNG, JPEG or WebP, as files or whole folders. They stay on this machine.</p>
    <p>
      <button class="primary" onclick={onimport}>Choose files</button>
      <button onclick={() => imports.addSample()}>Try the sample study</button>
    </p>
  {:else}
    <p class="quiet">Choose a study, or press N for the first.</p>
  {/if}
</div>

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

  h2 {
    font-size: 22px;
  }

  button {
    margin: 0 4px;
    padding: 8px 16px;
  }
</style>
