<script lang="ts">
  import icon from '../assets/icons/hilum.svg';
  import CodingPane from './coding/CodingPane.svelte';
  import { desk } from './coding/desk.svelte.ts';
  import { queue } from './coding/queue.svelte.ts';
  import { reportImports } from './coding/report-imports.ts';
  import { offer, runCommand } from './commands.svelte.ts';
  import { connection } from './connection.svelte.ts';
  import { fromDrop } from './imports/chosen.ts';
  import ImportButtons from './imports/ImportButtons.svelte';
  import Reading from './reading/Reading.svelte';
  import KeyList from './widgets/KeyList.svelte';
  import { counted } from './wording.ts';
  import { studyImports } from './worklist/study-imports.ts';
  import Welcome from './worklist/Welcome.svelte';
  import Worklist from './worklist/Worklist.svelte';
  import { worklist } from './worklist/worklist.svelte.ts';

  const NOTES = {
    reading:
      'Drag with the left button for window and level, the middle to pan, the right to zoom. The wheel changes image.',
    coding:
      'Ctrl+V codes the text on the clipboard. In a box, Tab moves to the next, and Enter or Esc leaves it.',
  };

  let buttons: { chooseFiles(): void };
  let dragging = $state(false);
  let coding = $state(location.hash === '#reports');
  let leaving = $state(false);

  const device = $derived(worklist.status?.device);
  const fault = $derived(worklist.status?.fault);
  const imports = $derived(coding ? reportImports : studyImports);

  function switchTo(reports: boolean): void {
    coding = reports;
    history.replaceState(null, '', reports ? '#reports' : location.pathname);
    if (reports) queue.refresh().catch(connection.lose);
  }

  /** The desktop window shows no question of its own, so the page says why it stays. */
  function guardEdits(event: BeforeUnloadEvent): void {
    leaving = desk.unsaved.length > 0;
    if (!leaving) return;
    event.preventDefault();
    switchTo(true);
    queue.show(desk.unsaved[0]);
  }

  $effect(() => {
    if (desk.unsaved.length === 0) leaving = false;
  });

  function hover(event: DragEvent): void {
    event.preventDefault();
    dragging = event.dataTransfer?.types.includes('Files') ?? false;
  }

  async function drop(event: DragEvent): Promise<void> {
    event.preventDefault();
    dragging = false;
    if (event.dataTransfer) imports.add(await fromDrop(event.dataTransfer));
  }

  offer('Panes', [
    {
      label: 'Switch between radiographs and reports',
      keys: ['T'],
      once: true,
      run: () => switchTo(!coding),
    },
  ]);

  void connection.follow(() => Promise.all([worklist.refresh(), coding && queue.refresh()]));
</script>

<svelte:window
  onkeydown={runCommand}
  ondragover={hover}
  ondragleave={() => (dragging = false)}
  ondrop={drop}
  onbeforeunload={guardEdits}
/>

<div class={['window', { dragging }]}>
  <header>
    <img src={icon} alt="" width="28" height="28" />
    <h1>Hilum</h1>
    <div role="tablist" aria-label="Panes">
      <button role="tab" aria-selected={!coding} onclick={() => switchTo(false)}>Radiographs</button>
      <button role="tab" aria-selected={coding} onclick={() => switchTo(true)}>Reports</button>
    </div>
    <ImportButtons bind:this={buttons} {imports} />
    <p class="quiet clipped">For research and evaluation. Not a cleared medical device.</p>
    <span class="tag">
      {device ? `${device.device.toUpperCase()}: ${device.reason}` : 'Loading the model…'}
    </span>
    <KeyList note={coding ? NOTES.coding : NOTES.reading} />
  </header>
  {#if connection.lost}
    <p class="alert warm" role="alert">{connection.lost} What is on screen may be out of date.</p>
  {:else if leaving}
    <p class="alert warm" role="alert">
      Unsaved edits in {counted(desk.unsaved.length, 'report')}. Decide, or press Z to discard them, before
      closing.
    </p>
  {:else if coding && queue.page?.fault}
    <p class="alert warm" role="alert">Coding has stopped, and reports are waiting. {queue.page.fault}</p>
  {:else if fault}
    <p class="alert warm" role="alert">Screening has stopped, and studies are waiting. {fault}</p>
  {/if}
  <div class="panes">
    {#if coding}
      <CodingPane onimport={() => buttons.chooseFiles()} />
    {:else}
      <Worklist />
      <Reading study={worklist.open}>
        {#snippet empty()}
          {#if worklist.status}<Welcome
              first={worklist.status.studies === 0}
              onimport={() => buttons.chooseFiles()}
            />{/if}
        {/snippet}
      </Reading>
    {/if}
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

  [role='tablist'] {
    margin-right: 16px;
  }

  [role='tab'] {
    border-width: 0 0 2px;
    border-color: transparent;
    border-radius: 0;
    color: var(--quiet);
    background: none;
  }

  [role='tab'][aria-selected='true']:enabled {
    border-color: var(--accent);
    color: var(--text);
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
