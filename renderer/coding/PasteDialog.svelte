<script lang="ts">
  import Dialog from '../widgets/Dialog.svelte';

  interface Props {
    problem: string | undefined;
    onsubmit: (text: string) => void;
    onclose: () => void;
  }
  const { problem, onsubmit, onclose }: Props = $props();

  let text = $state('');
</script>

<Dialog title="Paste a report" {onclose}>
  <textarea
    aria-label="Text of the report"
    rows="14"
    spellcheck="false"
    bind:value={text}
    onkeydown={({ key, ctrlKey, metaKey }) => key === 'Enter' && (ctrlKey || metaKey) && onsubmit(text)}
  ></textarea>
  {#if problem}<p class="warm" role="alert">{problem}</p>{/if}
  <p><button class="primary" onclick={() => onsubmit(text)}>Code it <kbd>Ctrl+Enter</kbd></button></p>
</Dialog>
