<script lang="ts">
  import type { Study } from '../../main/store/studies/study.ts';
  import { keyFor } from '../commands.svelte.ts';
  import { moment } from '../wording.ts';
  import { signing } from './signing.svelte.ts';
  import { STATUS_NAMES } from './summary.ts';

  const { study }: { study: Study } = $props();

  const REOPENINGS = {
    image: 'Another image arrived',
    reassign: 'It was moved to another patient',
    reopen: 'A reader reopened it',
  } as const;

  const { instances, signature, reopened, rejection } = $derived(study);
</script>

{#snippet notice(heading: string, text: string, warm = true)}
  <p><strong class={{ warm }}>{heading}.</strong> {text}</p>
{/snippet}

<div aria-live="polite">
  {#if rejection !== null}
    {@render notice('Rejected', `${rejection} (${keyFor('7')} restores it)`)}
  {:else if reopened && signature}
    {@render notice(
      'Reopened',
      `${REOPENINGS[reopened]} after ${signature.actor} signed it, ${moment(signature.at)}. Check those judgements, and sign again.`,
    )}
  {:else if signing.hasNews(study)}
    {@render notice('Another image has arrived', 'Look at it before you sign.')}
  {/if}
  {#if signing.wasMoved(study)}
    {@render notice('Just moved to another patient', 'Check the patient before you sign.')}
  {:else if study.reassigned}
    {@render notice('Reassigned', 'The files, and any text in the picture, may name another patient.', false)}
  {/if}
  {#if instances.some(({ conflict }) => conflict)}
    {@render notice('Two different files claim one image UID', 'Both are kept. Check the patient.')}
  {/if}
  {#each instances as { hash, status, reason, fileName, own }, index (hash)}
    {#if status !== 'screened' && !(own && instances.length > 1)}
      {@render notice(
        `${instances.length > 1 ? `Image ${index + 1}: ` : ''}${STATUS_NAMES[status]}`,
        status === 'refused'
          ? `${fileName}: ${reason ?? ''} Export the image again, and import that.`
          : (reason ?? ''),
        status === 'refused',
      )}
    {/if}
  {/each}
</div>

<style>
  p {
    margin: 8px 10px 0;
    padding: 6px 10px;
    border-radius: 6px;
    background: var(--raised);
    overflow-wrap: anywhere;
  }

  strong {
    font-weight: 600;
  }
</style>
