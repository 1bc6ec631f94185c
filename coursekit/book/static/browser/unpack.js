// A worker that answers a list of xz files with their contents. Its message comes from kernel.js.
addEventListener("message", ({ data: { script, blobs } }) => {
  self.importScripts(script);
  const { XzReadableStream } = self["xz-decompress"];
  const contents = blobs.map((blob) => new Response(new XzReadableStream(blob.stream())).blob());
  Promise.all(contents).then((unpacked) => postMessage(unpacked), reportError);
});
