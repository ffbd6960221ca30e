#ifndef FS_ANALYSIS_TAGS_H
#define FS_ANALYSIS_TAGS_H

/* As `Tag` in fastsense/text/tokens.py. */
enum { FS_NOUN, FS_VERB, FS_ADJ, FS_ADV, FS_PROPN, FS_AUX, FS_PRON, FS_DET, FS_ADP, FS_NUM, FS_CONJ, FS_PART,
       FS_PUNCT, FS_OTHER, FS_TAGS };
enum { FS_OPEN_TAGS = 4 };

#endif
