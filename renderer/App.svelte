<script lang="ts">
  import icon from '../assets/icons/hilum.svg';
  import { runCommand } from './commands.svelte.ts';
  import Reading from './reading/Reading.svelte';
  import KeyList from './widgets/KeyList.svelte';
  import ImportButtons from './worklist/ImportButtons.svelte';
  import { fromDrop, imports } from './worklist/imports.svelte.ts';
  import Welcome from './worklist/Welcome.svelte';
  import Worklist from './worklist/Worklist.svelte';
  import { worklist } from './worklist/worklist.svelte.ts';

  let buttons: { chooseFiles(): void };
  let dragging = $state(false);

  const device = $derived(worklist.status?.device);
  const fault = $derived(worklist.status?.fault);

  function hover(event: DragEvent): void {
    event.preventDefault();
    dragging = event.dataTransfer?.types.includes('Files') ?? false;
  }

  async function drop(event: DragEvent): Promise<void> {
    event.preventDefault();
    dragging = false;
    if (event.dataTransfer) imports.add(await fromDrop(event.dataTransfer));
  }

  void worklist.follow();
</script>

<svelte:window
  onkeydown={runCommand}
  ondragover={hover}
  ondragleave={() => (dragging = false)}
  ondrop={drop}
/>

<div class={['window', { dragging }]}>
  <header>
    <img src={icon} alt="" width="28" height="28" />
    <h1>Hilum</h1>
    <ImportButtons bind:this={buttons} />
    <p class="quiet clipped">For research and evaluation. Not a cleared medical device.</p>
    <span class="tag">
      {device ? `${device.device.toUpperCase()}: ${device.reason}` : 'Loading the model…'}
    </span>
    <KeyList />
  </header>
  {#if worklist.lost}
    <p class="alert warm" role="alert">{worklist.lost} What is on screen may be out of date.</p>
  {:else if fault}
    <p class="alert warm" role="alert">Screening has stopped, and studies are waiting. {fault}</p>
  {/if}
  <div class="panes">
    <Worklist />
    <Reading study={worklist.open}>
      {#snippet empty()}
        {#if worklist.status}<Welcome
            first={worklist.status.studies === 0}
            onimport={() => buttons.chooseFiles()}
          />{/if}
      {/snippet}
    </Reading>
  </div>
</div>

<style>
  .window {
    display: flex;
    flex-direction: column;
    height: 100vh;
  }

  .dragging::after {
    content: '';
    position: fixed;
    inset: 6px;
    border: 2px dashed var(--accent);
    border-radius: 10px;
    pointer-events: none;
  }

  header {
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 8px 14px;
    border-bottom: 1px solid var(--line);
    white-space: nowrap;
  }

  h1 {
    margin-right: 16px;
    font-size: 17px;
  }

  header p {
    flex: 1;
    font-size: 12px;
    text-align: center;
  }

  .tag {
    max-width: 260px;
    overflow: hidden;
    text-overflow: ellipsis;
  }

  .alert {
    padding: 8px 14px;
    border-bottom: 1px solid var(--warm);
  }

  .panes {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / 300px minmax(0, 1fr);
    min-height: 0;
  }
</style>
