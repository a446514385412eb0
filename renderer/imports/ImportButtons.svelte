<script lang="ts">
  import { offer } from '../commands.svelte.ts';
  import { fromInput } from './chosen.ts';
  import type { Imports } from './imports.svelte.ts';

  const { imports }: { imports: Imports } = $props();

  let files: HTMLInputElement;
  let folder: HTMLInputElement;

  export function chooseFiles(): void {
    files.click();
  }

  function chooseFolder(): void {
    folder.click();
  }

  function take({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
    imports.add(fromInput(input.files ?? []));
    input.value = '';
  }

  offer('Import', [
    { label: 'Import files', keys: ['O'], run: chooseFiles },
    { label: 'Import a folder', keys: ['D'], run: chooseFolder },
  ]);
</script>

<button onclick={chooseFiles}>Import files</button>
<button onclick={chooseFolder}>Import a folder</button>
<input bind:this={files} type="file" multiple hidden aria-label="Files to import" onchange={take} />
<input bind:this={folder} type="file" webkitdirectory hidden aria-label="Folder to import" onchange={take} />
