format: jb-book
root: chapters/start
parts:
  - caption: Vorab
    chapters:
      - file: chapters/erste-schritte
  - caption: "Teil I: Grundlagen"
    numbered: 1
    chapters:
      - file: chapters/01-warum-bewerten
      - file: chapters/02-vier-ausgaenge
      - file: chapters/03-konfusionsmatrix
      - file: chapters/04-recall-precision-accuracy
      - file: chapters/05-keras-binaer
      - file: chapters/06-mehrere-klassen
      - file: chapters/07-keras-zehn-klassen
      - file: chapters/08-kreuzvalidierung
      - file: chapters/09-roc-und-auc
  - caption: "Teil II: Von der Zahl zur Entscheidung"
    numbered: 1
    chapters:
      - file: chapters/10-schwellenwahl
      - file: chapters/11-kalibrierung
      - file: chapters/12-unsicherheit
      - file: chapters/13-fallstricke
  - caption: "Teil III: Das eigene Modell"
    numbered: 1
    chapters:
      - file: chapters/14-lernkurven
      - file: chapters/15-seltene-klassen
      - file: chapters/16-gruppen
      - file: chapters/17-von-der-tabelle-zum-bericht
      - file: chapters/18-modelle-vergleichen
      - file: chapters/19-sprachmodell-als-labelquelle
  - caption: Üben und nachschlagen
    chapters:
      - file: chapters/uebungen
      - file: chapters/ki-assistenten
      - file: chapters/klausurtraining
      - file: chapters/glossar
      - file: chapters/formeln
      - file: chapters/referenz
      - file: chapters/quellen
