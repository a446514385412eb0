declare module 'dicom-character-set' {
  export function convertBytes(
    characterSet: string | undefined,
    bytes: Uint8Array,
    options?: { vr: string },
  ): string;
}
