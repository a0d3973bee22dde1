// Embeds what the forge made.
  .section .rodata.eddy_image, "a"
  .balign 4096
  .globl eddy_image_start, eddy_image_end
eddy_image_start:
  .incbin "image.bin"
eddy_image_end:
  .section .note.GNU-stack, "", @progbits
